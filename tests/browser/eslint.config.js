import js from "@eslint/js";
import globals from "globals";

const NO_MARKUP = {
  selector: "Identifier[name=/^(inner|outer|insertAdjacent)HTML$/]",
  message: "Users' text must stay text.",
};
const PLAIN_MODULES = {
  selector: [
    "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression",
    "ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier",
    "ExportNamedDeclaration > FunctionDeclaration[generator=true]",
    "ExportNamedDeclaration > VariableDeclaration:matches([kind='let'], [declarations.length>1])",
    "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!='Identifier']",
    "VariableDeclarator[id.name='modules']",
  ].join(),
  message: "The server cannot join this into a page's script: see src/server/web/pages/scripts.rs.",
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
  { files: ["static/**"], rules: { "no-restricted-syntax": ["error", NO_MARKUP, PLAIN_MODULES] } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
