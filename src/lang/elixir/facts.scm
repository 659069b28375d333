; Definitions
(alias) @dotted
(call target: (_ = "defmodule") (arguments . (alias) @name)
  (do_block (unary_operator operand: (call target: (_ = "callback" "macrocallback")))) @body) @def.interface
(call target: (_ = "defmodule") (arguments . (alias) @name) (do_block) @body) @def.module
(call target: (_ = "defprotocol") (arguments . (alias) @name) (do_block) @body) @def.interface
(call target: (_ = "defprotocol") (do_block (call target: (_ = "def")) @declaration))
(call target: (_ = "defimpl") (do_block) @body
  (arguments . (alias) @supertype (keywords (pair key: (_ ~ "for:*") value: (alias) @name @type)))) @def.class @extension
(call target: (_ = "defp" "defmacrop" "defguardp")) @private
(call target: (_ = "defdelegate") (arguments . [(identifier) @name @invoke (call target: (identifier) @name @invoke (arguments) @parameters)]
  (keywords (pair key: (_ ~ "to:*") value: (_) @object) !(pair key: (_ ~ "as:*"))) @body)) @def.function @clause
(call target: (_ = "defdelegate") (arguments (keywords (pair key: (_ ~ "to:*") value: (_) @object) (pair key: (_ ~ "as:*") value: (atom) @invoke))))
(call target: (_ = "def" "defp" "defdelegate" "defn" "defnp") (do_block)? @body (arguments . [
  (identifier) @name
  (call target: (identifier) @name (arguments) @parameters)
  (binary_operator operator: "when" left: [(identifier) @name (call target: (identifier) @name (arguments) @parameters)])
] (keywords)? @body)) @def.function @clause
(call target: (_ = "defmacro" "defmacrop" "defguard" "defguardp") (do_block)? @body (arguments . [
  (identifier) @name
  (call target: (identifier) @name (arguments) @parameters)
  (binary_operator operator: "when" left: (call target: (identifier) @name (arguments) @parameters))])) @def.macro @clause
(call target: (_ = "test") (arguments . (string) @name) (do_block) @body) @def.function @test
(call target: (_ = "defstruct" "defexception") (arguments {list} [(atom) @name @def.field (keywords (pair key: (_) @name) @def.field)]))
(unary_operator operator: "@" operand: (call target: (_ = "doc" "typedoc" "spec" "impl" "deprecated" "tag"))) @decorator
(unary_operator operator: "@" operand: (call target: (_ = "doc" "typedoc") (arguments . (string|sigil)))) @comment
(unary_operator operator: "@" operand: (call target: (_ = "moduledoc"))) @doc
(unary_operator operator: "@" operand: (call target: (_ = "spec")
  (arguments . {binary_operator} (binary_operator operator: "::" left: (call target: (_) @skip)))))
(unary_operator operator: "@" operand: (call target: (_ = "type" "typep" "opaque")
  (arguments . (binary_operator left: [(identifier) @name (call target: (_) @name)])))) @def.type
(unary_operator operator: "@" operand: (call target: (_ = "callback" "macrocallback")
  (arguments . {binary_operator} (binary_operator operator: "::" left: (call target: (_) @name))))) @def.function @declaration
(unary_operator operator: "@" operand: (call target: (_ = "behaviour") (arguments . (_) @supertype)))
(unary_operator operator: "@" operand: (call target: (_ = "doc" "typedoc" "spec" "impl" "deprecated" "tag" "type" "typep" "opaque"
  "callback" "macrocallback" "behaviour" "compile" "derive" "enforce_keys" "optional_callbacks" "before_compile" "moduletag") @skip))
(unary_operator operator: "@" operand: (call target: (identifier) @name (arguments))) @def.constant

; Imports
(call target: (_ = "alias" "import")) @import
(call target: (_ = "use") (arguments . (alias) @supertype))

; Locals
(stab_clause) @scope
(call target: (_ = "for" "with")) @scope
(call target: (_ ~ "def" "defp" "defdelegate" "defmacro*" "defguard*") (arguments . {binary_operator} (call (arguments
  {binary_operator|tuple|list|map|map_content|keywords|pair|bitstring} (identifier != "__MODULE__") @local))))
(stab_clause left: {arguments|binary_operator|tuple|list|map|map_content|keywords|pair|bitstring} (identifier != "__MODULE__") @local)
(binary_operator operator: ["=" "<-"] right: (_) @end
  left: {binary_operator|tuple|list|map|map_content|keywords|pair|bitstring} (identifier != "__MODULE__") @local)
(binary_operator operator: "\\\\") @optional
(call target: (identifier ~ "def" "defp" "defmodule" "defmacro*" "defprotocol" "defimpl" "defstruct" "defexception" "defguard*" "defdelegate"
  "use" "require" "if" "unless" "case" "cond" "with" "for" "try" "receive" "quote" "unquote" "test") @skip)

; Uses
(identifier = "__MODULE__") @this
(binary_operator operator: "|>" right: (identifier) @invoke)
(call target: (identifier) @invoke)
(call target: (dot left: (alias|identifier ~ "^*" "__MODULE__") @object right: (identifier) @invoke))
(call target: (dot left: (_) @object right: (identifier) @invoke) (arguments))
(dot left: (_) @object right: (identifier) @read)
(alias) @mention
(identifier) @read

; Values
(sigil ~ "~H*" "~L*" "~E*") @unparsed
(atom|string|sigil|integer) @builtin
