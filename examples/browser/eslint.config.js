import js from "@eslint/js";
import { defineConfig } from "eslint/config";

// tsc checks the names, and knows those of Node.js and the DOM.
export default defineConfig(js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } });
