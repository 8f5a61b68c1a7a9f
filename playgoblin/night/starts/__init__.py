"""The ways of choosing where a run begins. Each is one module, whose `SOURCE` is a `StartSource`."""
