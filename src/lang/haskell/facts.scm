; Definitions
(header module: (_) @package)
(haddock|pragma) @comment
(data_type|newtype name: (_) @name constructors: (_ . (_ constructor: (record)) .)) @def.struct
(data_type name: (_) @name constructors: (_ (_) . (_))) @def.enum
(data_type|newtype|type_synonym|type_family|data_family name: (_) @name) @def.type
(record name: (constructor) @name @def.constant)
(newtype_constructor name: (_) @name @def.constant)
(data_constructor|gadt_constructor {prefix} (constructor) @name) @def.constant
(field name: (field_name (variable) @name) type: (_)? @type) @def.field @property
(class name: (_) @name declarations: (_)? @body) @def.trait
(class context: (_ {tuple|parens} (apply constructor: (_) @supertype)))
(instance name: (_) @supertype patterns: (_ . {parens} [(name) @name @type (apply constructor: {apply} (name) @name @type)])
  declarations: (_)? @body) @def.class @extension
(class_declarations (signature) @declaration)
(signature name: {prefix_id} (variable|operator) @name type: {context|forall} (function)) @def.function @clause
(declarations|class_declarations (signature name: {prefix_id} (variable|operator) @name) @def.function @clause)
(local_binds (signature type: {context|forall} (function)) . (bind name: (_) @name match: (_) @body) @def.function @clause)
(signature name: (variable) @skip)
(function name: {prefix_id} (variable|operator) @name match: (_) @body) @def.function @clause
(function . (infix operator: {infix_id} (variable|operator) @name) match: (_) @body) @def.function @clause
(declarations|class_declarations|instance_declarations (bind name: {prefix_id} (variable|operator) @name match: (_) @body) @def.function @clause)
(pattern_synonym (signature synonym: (constructor) @name)) @def.function @clause
(pattern_synonym (equation synonym: {apply} (constructor) @name)) @def.function @clause
(foreign_import (signature name: (_) @name)) @def.function @declaration

; Imports
(import module: (_) @module alias: (_) @alias) @import
(import module: (_) @module @alias !alias "qualified") @import
(import module: (_) @module !"qualified" !"hiding" names: (_ (import_name . {prefix_id} (variable|name|operator) @member))) @import
(import module: (_) @module @glob !"qualified" !names) @import
(import module: (_) @module @glob !"qualified" "hiding" names: (_) @skip) @import
(import module: (_) @module @glob !"qualified" !"hiding" names: (_ (import_name children: (_)))) @import

; Locals
(lambda|alternative|do|let_in|list_comprehension) @scope
(pattern_synonym) @scope
(equation synonym: {apply} (variable) @local)
(bind name: (variable) @local)
(bind|generator|alternative|pattern_guard pattern: {parens|tuple|list|apply|infix|as|record|field_pattern|strict|irrefutable} (variable) @local)
(patterns {parens|tuple|list|apply|infix|as|record|field_pattern|strict|irrefutable} (variable) @local)
(function . (infix {parens|tuple|list|apply|infix|as} (variable) @local) match: (_))
(signature|field|type_synonym type: {function|apply|parens|tuple|list|context|forall} (variable) @skip)
(type_params|type_patterns|context {apply|parens|tuple} (variable) @skip)
(exports) @skip

; Uses
(apply function: [(variable) @call (qualified module: (_) @object id: (variable) @call)])
(infix left_operand: [(variable) @call (qualified module: (_) @object id: (variable) @call)] operator: (_ = "$" "$!"))
(infix_id [(variable) @call (qualified module: (_) @object id: (variable) @call)])
(infix operator: (operator != "$" "." "==" "/=" "++" "+" "-" "*" "<" ">" "<=" ">=" "&&" "||" "<$>" ">>=" ">>" "<>") @call)
(qualified module: (_) @object id: [(name) @mention (variable|constructor|operator) @read])
(qualified module: (_ . (module_id) @read .) @result)
(name) @mention
(variable != "otherwise") @read
(constructor) @read
