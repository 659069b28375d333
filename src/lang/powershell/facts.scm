; Definitions
(function_statement (function_name) @name "{" @body) @def.function
(class_statement . (simple_name) @name "{" @body) @def.class
(class_statement (simple_name) . (simple_name) @supertype @mention @result)
(enum_statement (simple_name) @name "{" @body) @def.enum
(enum_member (simple_name) @name) @def.constant
(class_method_definition|class_property_definition (class_attribute = "hidden")) @private
(class_method_definition (type_literal)? @type (simple_name) @name "{" @body) @def.method
(class_property_definition (type_literal)? @type (variable) @name @dotted) @def.field
(program (statement_list (pipeline (assignment_expression (left_assignment_expression
  {logical_expression|bitwise_expression|comparison_expression|additive_expression|multiplicative_expression|format_expression
  |range_expression|array_literal_expression|unary_expression} (variable !~ "$env:*" "$null") @name)) @def.variable)))
; Pester's tests
(command command_name: (_ = "Describe" "Context") @skip
  command_elements: (_ . (_) . {array_literal_expression|unary_expression} (string_literal) @name @header)) @def.section @test
(command command_name: (_ = "It") @skip
  command_elements: (_ . (_) . {array_literal_expression|unary_expression} (string_literal) @name @header)) @def.function @test
(script_block_expression) @fold

; Locals
(variable = "$this") @this
(class_method_parameter (type_literal)? @type (variable) @local)
(script_parameter (attribute_list (attribute (type_literal) @type)) (variable) @local)
(script_parameter|foreach_statement (variable) @local)
(function_statement|class_method_definition {script_block|script_block_body|statement_list|pipeline|statement_block|if_statement
  |else_clause|foreach_statement|try_statement|named_block_list|named_block} (assignment_expression value: (_) @value (left_assignment_expression
  {logical_expression|bitwise_expression|comparison_expression|additive_expression|multiplicative_expression|format_expression
  |range_expression|array_literal_expression|unary_expression} (variable !~ "*:*") @local)))

; Uses
(command command_name: (command_name !~ "." "&" "using") @invoke)
(invokation_expression . (type_literal (type_spec (type_name (type_identifier) @invoke .))) (member_name = "new"))
(invokation_expression . (_) @object (member_name (simple_name != "new") @invoke))
(member_access . (_) @object (member_name (simple_name) @read))
(type_name (type_identifier) @mention .)
(variable != "$_" "$null" "$true" "$false" "$args") @read

; Values
(array_type_name . (_) @argument)
(type_literal|type_spec|pipeline|pipeline_chain|logical_expression|bitwise_expression|comparison_expression|additive_expression
  |multiplicative_expression|format_expression|range_expression|array_literal_expression|unary_expression . (_) @same .)
(string_literal|integer_literal) @builtin
