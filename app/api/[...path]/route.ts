import { handleRequest } from "@/lib/api/handle";

export const dynamic = "force-dynamic";

export { handleRequest as DELETE, handleRequest as GET, handleRequest as PATCH, handleRequest as POST };
