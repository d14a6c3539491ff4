const manual = document.getElementById("manual");
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", isDark);

SwaggerUIBundle({
  domNode: manual,
  url: manual.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  defaultModelExpandDepth: 4,
  validatorUrl: null, // or the page would send the description to swagger.io
});
