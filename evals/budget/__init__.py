"""Counts answers with tokenizers that are independent of the product."""
