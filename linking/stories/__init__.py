"""Stories: one event and its follow-ups, and those that we have no article on."""
