"""Videos, label tables and message codecs."""
