"""Internal: the synchronous objects that `pathfinder_nb` exports."""
