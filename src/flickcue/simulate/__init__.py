"""A physical model of a moving hand, for the demo, the tests and pretraining."""
