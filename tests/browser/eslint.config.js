import js from "@eslint/js";
import globals from "globals";

const MARKUP = "/^(inner|outer|insertAdjacent)HTML$/";

export default [
  { ignores: ["**/node_modules", "**/test-results"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-restricted-syntax": [
        "error",
        { selector: `Identifier[name=${MARKUP}]`, message: "Users' text must stay text." },
      ],
    },
  },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
