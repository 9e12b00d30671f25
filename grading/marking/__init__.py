"""The marking page: served to one TA, or written into packs for several."""
