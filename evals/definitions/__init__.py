"""Are the definitions that speedread lists those that an independent tool finds?"""
