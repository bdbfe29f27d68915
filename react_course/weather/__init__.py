"""The weather agent: the service, places, times, reports, sample weather and a stand-in."""
