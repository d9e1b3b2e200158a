"""Internal: frames to chart drawings, built with pyecharts."""
