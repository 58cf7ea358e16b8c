import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error" } },
  { files: ["rulecore/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["rulecore/**"], languageOptions: { globals: globals.node } },
];
