import js from "@eslint/js";
import globals from "globals";

const NO_MARKUP = {
  selector: "Identifier[name=/^(inner|outer|insertAdjacent)HTML$/]",
  message: "Users' text must stay text.",
};

export default [
  { ignores: ["**/node_modules", "**/test-results"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-restricted-syntax": ["error", NO_MARKUP],
    },
  },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
