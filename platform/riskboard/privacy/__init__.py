"""People's rights over their own data, and the operator's notice of them."""
