"""The Model Context Protocol over stdio: use another program's tools, or serve ours."""
