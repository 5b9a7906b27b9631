export const PAGE_ROWS = 25;
