export { chatUsage } from "../report/chat-usage.js";
