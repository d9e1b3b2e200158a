"""The CC98 forum."""
