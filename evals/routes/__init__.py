"""Compares the routes that speedread lists with each framework's own listing."""
