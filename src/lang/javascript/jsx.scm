; An element calls its component. Lower-case names are the browser's.
(jsx_opening_element|jsx_self_closing_element name: [
  (identifier ~ "^*") @call
  (identifier !~ "^*") @skip
  (member_expression object: (_) @object property: (_) @call)])
(jsx_closing_element) @skip
