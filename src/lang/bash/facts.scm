; Definitions
(function_definition name: (_) @name body: (_) @body) @def.function
(declaration_command) @wrapper
(declaration_command "readonly") @constant
(declaration_command "local" [(variable_name) @local (variable_assignment name: (variable_name) @local)])
(command (variable_assignment name: (_) @skip))
(variable_assignment name: (variable_name !~ "*%*") @name) @def.constant
(variable_assignment name: (variable_name) @name) @def.variable
(program (if_statement|case_statement|for_statement|while_statement) @fold)

; Imports
(command name: (_ = "source" "." "load") @skip . argument: (_) @module @glob) @import

; Locals
(for_statement variable: (_) @local)
(command name: (_ = "read") argument: (word !~ "-*") @local)

; Uses
(command name: (_ = "trap" "run" "command" "time" "exec") . argument: (word !~ "-*") @read)
(command_name (word != "echo" "printf" "set" "shift" "return" "exit" "read" "cd" "true" "false" ":" "break" "continue") @invoke)
(variable_name !~ "0" "1" "2" "3" "4" "5" "6" "7" "8" "9") @read
