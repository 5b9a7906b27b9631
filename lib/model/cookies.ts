export const SESSION_COOKIE = "sluice_session";
export const ENVIRONMENT_COOKIE = "sluice_environment";
export const THEME_COOKIE = "sluice_theme";
