; `{% macro row(line) %}` is written as a function, and `{% block content %}` as a class.
(function_declaration name: (_) @name parameters: (_) @header) @def.function
(class_declaration name: (_) @name (class_heritage) @header) @def.section
(class_heritage) @skip

; A bare name that is not called comes from the view, which no definition tells.
(call_expression function: [(identifier) @call (member_expression object: (_) @object property: (_) @call)])
(member_expression object: (_) @object property: (_) @read)
(subscript_expression object: (_) @elements)
