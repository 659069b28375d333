; What Luau adds to Lua.
(type_definition name: (identifier) @name) @def.type
(parameter . (identifier != "self") @local)
(generic_type_list (identifier) @local.type)
(object_type (identifier) @skip , ":")
(field_type . (_) @object (identifier) @mention .)
