-- nbdev links each definition to the repository, which has no public address to link to.
function Link(link)
  if link.target:match("^/?blob/") then
    return {}
  end
end
