; Definitions. A field of a `oneof` belongs to its message.
(package (full_ident) @package)
(message (message_name (identifier) @name) (message_body) @body) @def.struct
(enum (enum_name (identifier) @name) (enum_body) @body) @def.enum
(service (service_name (identifier) @name) @header) @def.interface
(extend (full_ident (identifier) @name @mention @type .) (message_body) @body) @def.struct @extension
(rpc (rpc_name (identifier) @name) "{"? @body) @def.method
(field|map_field|oneof_field (type) @type (identifier) @name) @def.field
(enum_field . (identifier) @name) @def.constant

; Imports
(import path: (_) @module @glob) @import

; Uses
(message_or_enum_type (identifier) @object . (identifier) @mention @result)
(message_or_enum_type . (identifier) @mention @result)
(type|message_or_enum_type (_) @same .)
