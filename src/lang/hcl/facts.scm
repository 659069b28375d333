; Definitions
(block . (identifier = "resource") . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) (block_start) @body) @def.struct @fold
(block . (identifier) @owner . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) (block_start) @body) @def.struct @fold
(block . (identifier = "var" "output") @owner . [(string_lit (template_literal) @name) (identifier) @name] (block_start) @body) @def.constant
(block . (identifier != "dynamic" "provisioner") @owner . [(string_lit (template_literal) @name) (identifier) @name] . (block_start) @body) @def.struct @fold
(block . (identifier = "local") @owner (body (attribute . (identifier) @name) @def.constant))
(config_file (body (block . (identifier != "local") @name . (block_start) @body) @def.section @fold))
(config_file (body (attribute . (identifier) @name) @def.key @fold))

; Locals
(for_expr) @scope
(for_intro (identifier) @local)
(object_elem key: (expression . (variable_expr) @skip .))

; Uses. The grammar lists the steps of `var.region` side by side.
(function_call . (identifier) @call)
(expression|binary_operation|unary_operation (variable_expr|get_attr) @object . (get_attr (identifier) @read) @result)
(variable_expr (identifier != "string" "number" "bool" "any") @read)
