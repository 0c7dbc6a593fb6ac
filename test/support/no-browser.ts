// Run before every test file, so that neither the library nor a program that inherits the environment starts a browser.
process.env.SITEMAP_SCOUT_RENDER = "never";
