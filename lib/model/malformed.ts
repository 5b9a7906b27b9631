/** The column under which a malformed line's text is quarantined. It is always masked. */
export const MALFORMED_TEXT = "_line";
