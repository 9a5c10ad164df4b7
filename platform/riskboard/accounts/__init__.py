"""People, their API tokens and the mail that is sent to them."""
