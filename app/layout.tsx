import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { THEME_COOKIE } from "@/lib/model/cookies";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Sluice", template: "%s · Sluice" }, icons: "/icon.svg" };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={(await cookies()).get(THEME_COOKIE)?.value}>
      <body>{children}</body>
    </html>
  );
}
