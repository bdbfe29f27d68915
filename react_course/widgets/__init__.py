"""What learners see in a notebook: the trace view, the ask box and the playthings."""
