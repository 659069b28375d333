; `load("//tools:defs.bzl", "shop_library", check = "shop_test")`
(call function: (_ = "load") @skip arguments: (_ . (string (string_content) @module) [
  (string (string_content !~ "*.*") @member)
  (keyword_argument name: (_) @alias value: (string (string_content) @member))])) @import

; `cc_library(name = "cart")`
(module (expression_statement (call arguments: (_ (keyword_argument name: (_ = "name") value: (string (string_content) @name)) @header)) @def.section @fold))
