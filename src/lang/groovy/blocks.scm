; `task bundle(type: Zip) { … }` and `task hello { … }`
(source_file|closure (expression_statement (identifier = "task") @skip) @decorator
  . (expression_statement (method_invocation function: (identifier) @name)) @def.section @header . (expression_statement (closure)) @end)
(source_file|closure (expression_statement (identifier = "task") @skip) @decorator
  . (command_chain receiver: (identifier) @name argument: (closure) @body) @def.section)
; `tasks.register('docs') { … }`, and a pipeline's `stage('Build') { … }`
(source_file|closure (expression_statement (method_invocation function: (_ ~ "tasks.*" "stage" "project" "task") @skip
  arguments: (_ . (string_literal) @name))) @def.section @header . (expression_statement (closure)) @end)
; A block at the top, and the blocks right inside it.
(source_file (command_chain receiver: (identifier) @name argument: (closure) @body) @def.section)
(source_file (command_chain argument: (closure (command_chain receiver: (identifier !~ "do^*") @name argument: (closure) @body) @def.section)))
