"""The five forum tools, as CC98-SearchPro defines them."""
