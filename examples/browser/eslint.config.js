import js from "@eslint/js";

// tsc checks the names, and knows those of Node.js and the DOM.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } }];
