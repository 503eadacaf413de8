mod files;
mod paths;
