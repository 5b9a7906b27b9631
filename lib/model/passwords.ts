/** Apart from the schemas, so that the sign-in page does not load Zod for one number. */
export const PASSWORD_LENGTH = 12;
