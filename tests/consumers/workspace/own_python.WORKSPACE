opcov_repositories(
    interpreter = "@python_3_12_host//:python",
    wheels = "//third_party:wheels",
)
