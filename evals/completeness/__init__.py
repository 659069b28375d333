"""Does `trace` account for every line that spells a name, in applications?"""
