"""What is worked out: which hashtags go with which article."""
