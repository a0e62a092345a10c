"""Safe text, for the modules that do not yet import it from the root."""

from ..display_sgsrl import escape_controls, frame_name, one_line, role_group, sentence_text

__all__ = ["escape_controls", "frame_name", "one_line", "role_group", "sentence_text"]
