// Starts Swagger UI. It is a file because the page allows no inline script.

const csrf = document.cookie.match(/(?:^|; )agent_assist_csrf=([\w-]+)/)?.[1];

SwaggerUIBundle({
  url: document.body.dataset.document,
  dom_id: "#swagger",
  deepLinking: true,
  filter: true,
  docExpansion: document.body.dataset.expansion,
  defaultModelsExpandDepth: -1,
  // By default it sends the document's address to a public validator.
  validatorUrl: null,
  requestInterceptor: (request) => (csrf && (request.headers["X-CSRF-Token"] = csrf), request),
});
