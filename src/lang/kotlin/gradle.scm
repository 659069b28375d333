; A build script's blocks, such as `dependencies { … }`, are its sections.
(source_file (call_expression . (call_expression . (_ ~ "tasks.*") @skip (value_arguments . (_ (string_literal) @name)))
  (annotated_lambda) @body) @def.section)
(source_file (call_expression . (identifier) @name . (annotated_lambda) @body) @def.section)
(source_file (call_expression . (identifier) . (annotated_lambda (lambda_literal
  (call_expression . (identifier) @name . (annotated_lambda) @body) @def.section))))
