"""Does a map show the definitions that later work turns out to use?"""
