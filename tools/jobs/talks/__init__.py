"""A university's 宣讲会 and 双选会, as its careers site lists them."""
