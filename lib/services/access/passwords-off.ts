import { SluiceError } from "@/lib/model/errors";
import { passwordsAreOn } from "@/lib/platform/sign-in-settings";

export function requirePasswords(): void {
  if (!passwordsAreOn()) throw new SluiceError("forbidden", "Passwords are turned off. Use single sign-on.");
}

/** An admin's link works without passwords, so that a broken provider cannot lock everyone out. */
export function requireResettable(role: string): void {
  if (role !== "admin") requirePasswords();
}
